// Writes protocol.ts from the Python message types. Needs rt_widgets in the `python` on PATH.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const program = `
import json
from rt_widgets.widgets.protocol import Protocol
print(json.dumps(Protocol.model_json_schema(mode="serialization")))`;
const schema = JSON.parse(execFileSync("python", ["-c", program], { encoding: "utf8" }));

for (const model of [schema, ...Object.values(schema.$defs)]) {
  model.required = Object.keys(model.properties); // Defaults are sent too.
  for (const property of Object.values(model.properties)) delete property.title;
}
const bannerComment = "// Generated from rt_widgets/widgets/protocol.py by `npm run types`.";
writeFileSync(
  "protocol.ts",
  await compile(schema, "Protocol", { bannerComment, additionalProperties: false }),
);
