// An Appium server with one screen. An element's id is its label.

import { serve } from "./server.mjs";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

function rectangleOf(source, label) {
  const tag = source.split("<").find((each) => each.includes(`="${label}"`));
  if (tag === undefined) return undefined;
  const edges = /bounds="\[(\d+),(\d+)\]\[(\d+),(\d+)\]"/.exec(tag)?.slice(1).map(Number);
  if (edges) return { x: edges[0], y: edges[1], width: edges[2] - edges[0], height: edges[3] - edges[1] };
  const attribute = (name) => [name, Number(new RegExp(` ${name}="(\\d+)"`).exec(tag)[1])];
  return Object.fromEntries(["x", "y", "width", "height"].map(attribute));
}

/** `sent` collects every request that is no GET and no look-up. */
export async function appium(source) {
  const device = { source, alert: undefined, staleOnce: false, sent: [] };
  const found = (value) => [200, { value }];
  const failed = (error) => [404, { value: { error, message: error } }];
  const server = await serve((method, url, body) => {
    if (url === "/session") return found({ sessionId: "s", capabilities: body.capabilities?.alwaysMatch });
    const path = decodeURIComponent(url.replace("/session/s", ""));
    const element = /^\/element\/(.+)\/rect$/.exec(path)?.[1];
    if (element !== undefined) {
      const rectangle = !device.staleOnce && rectangleOf(device.source, element);
      device.staleOnce = false;
      return rectangle ? found(rectangle) : failed("stale element reference");
    }
    if (path === "/source") return found(device.source);
    if (path.endsWith("/element")) return found({ [ELEMENT]: body.value });
    if (path === "/elements") return found([{ [ELEMENT]: body.value }]);
    if (path === "/window/rect") return found({ x: 0, y: 0, width: 1080, height: 2400 });
    if (method === "GET" && path === "/alert/text") return device.alert ? found(device.alert) : failed("no such alert");
    if (method === "GET") return found(path === "/context" ? "NATIVE_APP" : true);
    device.sent.push(`${method} ${body.script ?? path}`);
    return found(null);
  });
  return Object.assign(device, server);
}
