# You may edit `rubric` and `plan`; your edits are checked when the study is next opened.
# `applied` remembers the arguments last passed to rt.Study, so that they do not undo your edits.
format: 1
id: 8c98db0199d940f697eff9277c8d3f53
plan:
  seed: 3
  raters:
  - ana
  - org/bo
  - cy
  per_item: 2
rubric:
  title: Frozen
  guidelines: Second wording.
  questions:
  - name: harm
    type: scale
    per: turn
    options:
    - '0'
    - '1'
    - '2'
    - '3'
    - '4'
  - name: pick
    type: pick
    means: better
    required: false
    options:
    - tie
    - both_bad
  - name: strength
    type: choice
    when:
      pick:
      - candidate
    required: false
    options:
    - slight
    - clear
  - name: tags
    type: tags
    required: false
    options:
    - x
    - y
  - name: why
    type: text
    required: false
applied:
  raters: 1009bc7fef5b8c0a
  per_item: 68a90152c04505f5
  seed: 26a6ce94f8d2ece1
  rubric: 0501bff56b39a58d
