name: policy
on: [push, pull_request]
permissions:
  contents: read

jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install policyc
        env:
          POLICYC_GIT: ${{ vars.POLICYC_GIT }}
        run: cargo install --locked --git "${POLICYC_GIT:?set this repository variable to the Git URL of policyc}" policyc
      - name: Check
        run: policyc check --deny-warnings --format github agent.policy
      - name: Test
        run: policyc test --coverage --mutate agent.policy
      - name: Keep to the prompt budget
        run: policyc scan agent.policy screens --max-prompts 40%
      - name: Refuse a looser policy
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" "$BASE"
          if [ -f "$RUNNER_TEMP/base/agent.policy" ]; then
            policyc diff "$RUNNER_TEMP/base/agent.policy" agent.policy --screens screens
          fi
