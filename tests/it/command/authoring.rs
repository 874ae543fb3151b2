use super::Folder;

#[test]
fn a_new_project_passes_its_workflow_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.run("init").assert(0, "agent.policy");
    let workflow = String::from_utf8(folder.read(".github/workflows/policy.yml")).unwrap();
    let commands: Vec<_> = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: policyc ")).collect();
    assert_eq!(commands.len(), 3);
    for command in commands {
        folder.run(command).assert(0, "");
    }
    folder.write("agent.policy", "mine");
    folder.run("init").assert(2, "exists");
    assert_eq!(folder.read("agent.policy"), b"mine");
}

#[test]
fn inspect_shows_docs_and_what_each_locale_lacks() {
    let folder = Folder::new();
    folder.write(
        "locales/fr.toml",
        "[keywords.money]\nwords = [\"payer\", \"régler\"]\n[messages]\nask_first = \"Sûr ?\"\n",
    );
    folder.run("build shop.policy -o shop.bundle --locales fr --serial 3").assert(0, "wrote");
    let described = folder.run("inspect shop.bundle");
    described.assert(0, "ask_first: confirm on tap, long_press\n      Asks before spending.");
    described.assert(0, "input bedtime: time_of_day = 22:00");
    described.assert(0, "2 words in 1 of 2 sets, 1 translated message; none for loss");

    let json = folder.run("inspect shop.bundle --format json").json();
    assert_eq!((&json["serial"], &json["locales"]["fr"]["missing"][0]), (&3.into(), &"loss".into()));
    assert_eq!(json["bytes"], folder.read("shop.bundle").len());
    assert!(json["memory_bound"].as_u64().unwrap() > 0);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::new().run(&format!("completions {shell}")).assert(0, "why-not");
    }
}
