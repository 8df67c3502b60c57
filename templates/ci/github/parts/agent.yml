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
# Ubuntu 24.04 restricts the user namespaces that okstra's sandbox and Codex's are made of. The
# restriction is lifted only on GitHub's own runners, which are thrown away after the job.
- name: Allow the sandbox
  run: |
    setting=kernel.apparmor_restrict_unprivileged_userns
    if [[ $(sysctl -n "$setting" 2>/dev/null) == 1 ]]; then
      if [[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]]; then
        sudo sysctl -w "$setting=0"
      else
        echo "::warning::The sandbox needs an AppArmor profile for bwrap on this runner."
      fi
    fi
