title: Frozen
guidelines: First wording.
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
