- name: Agree to the plan and set up the agent
  env:
    AGENT_SETUP: ${{ vars.OKSTRA_AGENT_SETUP }}
    SNAPSHOT: ${{ needs.list.outputs.snapshot }}
  run: |
    {{plain-log.txt}}
    {{agree.txt}}
    if [[ -z $AGENT_SETUP ]]; then
      echo "error: set the repository variable OKSTRA_AGENT_SETUP to a command that installs an agent"
      exit 1
    fi
    git okstra init
    bash -e -c "$AGENT_SETUP"
