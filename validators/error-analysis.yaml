extends: report
recognised-by: [Root Cause]

task:
  order: 2
  purpose: Find a root cause from evidence
  verdicts: [root-cause-found, inconclusive]
  next: implementation-planning

sections:
  - title: Root Cause
    table:
      instead: prose
      columns:
        - {name: Cause, required: true}
        - {name: Confidence, required: true, enum: [high, medium, low]}
        - Evidence

variants:
  - when: {verdict: root-cause-found}
    sections:
      - {title: Root Cause, filled: true}
