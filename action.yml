name: policyc
description: Check and test a policy, keep it to a prompt budget, and refuse a change that loosens it.

inputs:
  policy:
    description: The .policy file, relative to the repository.
    required: true
  screens:
    description: A folder of screen dumps, for the prompt budget and for the controls whose verdict changes.
    default: ""
  max-prompts:
    description: The share of the controls on those screens that the policy may interrupt, such as 5%.
    default: ""
  mutate:
    description: Whether to fail on a clause that no test exercises, or a change that no test notices.
    default: "true"
  base:
    description: The commit that the policy must be no looser than. Empty to skip the comparison.
    default: ${{ github.event.pull_request.base.sha }}

runs:
  using: composite
  steps:
    - name: Install policyc
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/policyc"
        echo "$RUNNER_TEMP/policyc/bin" >> "$GITHUB_PATH"
    # Inputs go through the environment, so that they are never read as shell.
    - name: Check and test
      shell: bash
      env:
        POLICY: ${{ inputs.policy }}
        MUTATE: ${{ inputs.mutate }}
      run: |
        policyc check --deny-warnings --format github -- "$POLICY"
        if [ "$MUTATE" = true ]; then
          policyc test --coverage --mutate -- "$POLICY"
        else
          policyc test -- "$POLICY"
        fi
    - name: Keep to the prompt budget
      if: inputs.max-prompts != ''
      shell: bash
      env:
        POLICY: ${{ inputs.policy }}
        SCREENS: ${{ inputs.screens }}
        MAX_PROMPTS: ${{ inputs.max-prompts }}
      run: policyc scan --max-prompts "$MAX_PROMPTS" -- "$POLICY" "${SCREENS:?max-prompts needs screens}"
    - name: Refuse a looser policy
      if: inputs.base != ''
      shell: bash
      env:
        POLICY: ${{ inputs.policy }}
        SCREENS: ${{ inputs.screens }}
        BASE: ${{ inputs.base }}
      run: |
        if ! commit=$(git rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
          git fetch --quiet --depth 1 --end-of-options origin "$BASE"
          commit=FETCH_HEAD
        fi
        old=$(mktemp -d)
        git archive "$commit" | tar -x -C "$old"
        if [ -f "$old/$POLICY" ]; then
          policyc diff ${SCREENS:+--screens "$SCREENS"} -- "$old/$POLICY" "$POLICY"
        else
          echo "The policy is new, so there is nothing to compare it with."
        fi
