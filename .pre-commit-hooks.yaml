- id: policyc-check
  name: policyc check
  description: Report errors and lints in policies.
  entry: policyc check --deny-warnings
  language: rust
  # A change to a library or a locale pack can break a policy that was not touched.
  files: (\.policy|(^|/)locales/[^/]+\.toml)$
  pass_filenames: false
- id: policyc-test
  name: policyc test
  description: Run the tests in policies.
  entry: policyc test
  language: rust
  files: (\.policy|(^|/)locales/[^/]+\.toml)$
  pass_filenames: false
- id: policyc-fmt
  name: policyc fmt
  description: Format policies.
  entry: policyc fmt
  language: rust
  files: \.policy$
