// Is only type-checked: each wrapper takes its package's object, and gives it back with a gate.

import { agentFromAdbDevice } from "@midscene/android";
import * as midscene from "policyc/midscene";
import * as webdriverio from "policyc/webdriverio";
import { remote } from "webdriverio";

const browser = webdriverio.guard(await remote({ capabilities: {} }), "std.assistant");
await browser.gate.allow({ event: "back" }, () => browser.$("~Back").click());

const agent = midscene.guard(await agentFromAdbDevice(), "std.assistant");
await agent.gate.allow({ event: "back" }, () => agent.back());
