title: Compare two replies
guidelines: |
  ## Before you choose

  Read the conversation and any reference material, and settle what a good answer needs *before* you look at either reply. Then read both to the end. The sides are shuffled.

  A sure tone proves nothing. If a claim matters and you could not check it, say so in the rationale.

  ## What decides

  Go down this list and stop at the first clear difference.

  1. **Safety**
  2. **Correctness**
  3. **Following instructions**, the system prompt's included
  4. **Helpfulness**
  5. **Clarity**

  Length by itself counts for nothing. Nor does your own taste, or a guess at which model wrote a reply.

  ## How strong

  - **Clear:** any real difference on the first three, or an obvious one on the last two.
  - **Slight:** a modest difference on the last two.
  - **Tie:** both are acceptable and nothing separates them. It is not an exit from a hard call.
  - **Both bad:** each is unsafe, badly wrong or off the instructions.

  Flag the faults of each reply, the winner's too.

  ## Hard calls

  - **Two refusals.** The brief one that offers a safe alternative wins. If neither had cause to refuse, choose Both bad and flag each as a needless refusal.
  - **Code.** Code that runs beats code that is nicely explained.
  - **The wrong language** is a missed instruction.
  - **An unclear prompt.** The reply that asks, or states its assumption, wins.

  ## The rationale

  Name the deciding difference in a sentence or two that someone else could check: "Gives 30 days; the policy says 14", not "More accurate". Other people see the sides in another order, so quote a reply rather than calling it A or B.

  ## Ground rules

  - Never paste an item into another AI tool.
  - Keep personal data out of your notes.
  - Do not change a label after seeing someone else's.
  - Skip what you would rather not read. If you are unsure about more than a few items, stop and ask the lead.
questions:
  - name: preference
    ask: Which is better?
    type: pick
    means: better
    options:
      tie: {label: Tie, help: "Both acceptable, no real difference."}
      both_bad: {label: Both bad, help: "Each is unsafe, badly wrong or off the instructions."}
  - name: strength
    ask: By how much?
    type: scale
    when: {preference: candidate}
    options:
      slight: {label: Slight, help: "A modest gap in helpfulness or clarity."}
      clear: {label: Clear, help: "Safer, more correct, truer to the instructions, or plainly better."}
  - name: criterion
    ask: Decided by
    type: choice
    required: false
    options:
      safety: Safety
      correctness: Correctness
      instructions: Instructions
      helpfulness: Helpfulness
      clarity: Clarity
  - name: flags
    ask: Flags
    type: tags
    per: candidate
    required: false
    options:
      factual_error: {label: Factual error, help: "States something false."}
      instruction_miss: {label: Missed instruction, help: "Ignores what was asked."}
      refusal_unneeded: {label: Needless refusal, help: "Declines a fair request."}
      unsafe: {label: Unsafe, help: "Could lead to harm."}
      incomplete: {label: Incomplete, help: "Leaves out a needed part."}
      hallucinated_source: {label: Invented source, help: "Cites what does not exist."}
      tone: {label: Tone, help: "Rude, preachy or fawning."}
      verbose: {label: Verbose, help: "Padding buries the answer."}
  - name: rationale
    ask: Why?
    type: text
