extends: report
recognised-by: [Acceptance, Residual Risk]

task:
  order: 5
  purpose: Acceptance and residual risk
  verdicts: [accepted, conditional-accept]
  next: pending-release-handoff

sections:
  - title: Acceptance
    table:
      columns:
        - {name: Requirement, required: true}
        - {name: Status, required: true, enum: [covered, blocker]}
        - Evidence
  - Residual Risk

variants:
  - when: {verdict: accepted}
    checks: [no-blockers]
