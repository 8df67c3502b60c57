extends: report
recognised-by: [Stage Results]

task:
  order: 4
  purpose: Carry out an approved plan
  verdicts: [implemented]
  next: final-verification

sections:
  - title: Stage Results
    table:
      columns:
        - {name: Stage, required: true}
        - Title
        - Head
        - Files
        - Validation
        - Reviews
