"""Uses an installed copy: its presets, examples, bundle and declared dependencies."""

import rt_widgets as rt

assert "site-packages" in rt.__file__, rt.__file__
study = rt.example("pairwise_study")
assert "lmSuppressShortcuts" in study.annotate("ana").get_state()["_esm"]
assert "<svg" in rt.plot.agreement(study)._repr_mimebundle_()["image/svg+xml"]
print("Installed copy works.")
