extends: report
recognised-by: [Routing]

task:
  order: 1
  purpose: Classify a request and route it
  verdicts: [routed]
  next: pending-routing-decision

sections:
  - title: Routing
    table:
      instead: prose
      columns:
        - {name: Work category, required: true}
        - {name: Next phase, required: true, enum: task-types}
        - Reason
        - Evidence
