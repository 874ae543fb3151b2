import { Gate, Guard, Refused, type Verdict } from "policyc";
import * as midscene from "policyc/midscene";
import * as runtime from "policyc/runtime";
import * as webdriverio from "policyc/webdriverio";

const xml = '<hierarchy><node text="Pay now" package="a.b" clickable="true" bounds="[0,0][200,100]"/></hierarchy>';
const guard = new Guard("std.assistant");
const small = new runtime.Guard(guard.bundle);
small.observe(xml);
const verdict: Verdict = small.check({ event: "tap", x: 100, y: 50 });
const outcome = await new Gate(guard, { capture: () => xml })
  .allow({ event: "tap", x: 100, y: 50 }, () => "sent")
  .catch((error: unknown) => error instanceof Refused && error.cause);

// @ts-expect-error A tap needs a place.
export const placeless: runtime.Action = { event: "tap" };

console.log(verdict.effect, outcome, typeof midscene.guard, typeof webdriverio.guard);
