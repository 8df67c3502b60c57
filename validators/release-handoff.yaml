extends: report
recognised-by: [Pull Requests]

task:
  order: 6
  purpose: Push and open pull requests
  verdicts: [handed-off]
  next: done-or-follow-up

sections:
  - title: Pull Requests
    table:
      instead: prose
      columns:
        - {name: Branch, required: true}
        - {name: Base, required: true}
        - Title
        - URL
