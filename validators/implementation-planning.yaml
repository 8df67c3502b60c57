# This report is itself a Stage Map plan, unless it is blocked.
extends: report
recognised-by: [Options]

task:
  order: 3
  purpose: Weigh options and write a Stage Map plan
  verdicts: [ready-for-approval]
  next: implementation

sections:
  - Options

variants:
  - when: {verdict: ready-for-approval}
    sections:
      - title: Options
        table:
          rule: options
          rows: {min: 2}
          columns:
            - {name: Option, required: true, unique: true}
            - {name: Summary, required: true}
            - Trade-offs
      - Stage Map
    checks: [plan]
