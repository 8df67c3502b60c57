# Only one run of this workflow is at a task, so a stage in a runner's name is in nobody's hands.
- name: Release the stages of runners that are gone
  run: |
    {{plain-log.txt}}
    git okstra status --task="$TASK" --json |
      jq -r '.tasks[0].stages[] | select(.holder.by == env.RUNNER_IDENTITY).id' |
      while read -r stage; do
        git okstra stage release --force --task="$TASK" -- "$stage"
      done
