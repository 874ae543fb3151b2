import policyc = require("policyc");

const verdict = new policyc.Guard("std.assistant").check({ event: "shell", argument: "pm clear a.b" });
void import("policyc").then(({ Refused }) => console.log(verdict.effect, Refused === policyc.Refused));
