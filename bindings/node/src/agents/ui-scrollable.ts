// Appium's `-android uiautomator` locators, which may do more than find: the server calls each method in them.

const MOVING = /^(?:(?:scroll|fling)\w+|getChildBy(?:Text|Description)|ensureFullyVisible)$/;
const STILL = /^(?:setAs\w+List|setMaxSearchSwipes|setSwipeDeadZonePercentage|getChild(?:ByInstance)?)$/;
const SCROLLABLE = /\bUiScrollable\s*\(/g;

/** A search through the lists that a `UiSelector` expression finds. */
export interface Search {
  selector: string;
  isHorizontal: boolean;
  isVertical: boolean;
}

export function mayScroll(locator: string): boolean {
  return withoutStrings(locator).search(SCROLLABLE) >= 0;
}

/** Throws `TypeError` for a locator that does more than scroll. */
export function searchesOf(locator: string): Search[] {
  const code = withoutStrings(locator);
  return [...code.matchAll(SCROLLABLE)].flatMap((constructor) => {
    const start = constructor.index + constructor[0].length;
    const end = closing(code, start);
    const methods = chainedMethods(code, end + 1);
    if (!methods.every((name) => MOVING.test(name) || STILL.test(name))) throw new TypeError("an unknown method");
    if (!methods.some((name) => MOVING.test(name))) return [];
    const isHorizontal = methods.includes("setAsHorizontalList");
    const isVertical = !isHorizontal || methods.includes("setAsVerticalList");
    return [{ selector: locator.slice(start, end), isHorizontal, isVertical }];
  });
}

/** Keeps every position, so that a span of the result can be cut from the locator. */
function withoutStrings(locator: string): string {
  return locator.replace(/"(?:[^"\\]|\\.)*"/g, (string) => " ".repeat(string.length));
}

function closing(code: string, start: number): number {
  for (let position = start, depth = 1; position < code.length; position++) {
    if (code[position] === "(") depth++;
    else if (code[position] === ")" && --depth === 0) return position;
  }
  throw new TypeError("a bracket is not closed");
}

function chainedMethods(code: string, start: number): string[] {
  const [call, names] = [/\s*\.\s*(\w+)\s*\(/y, [] as string[]];
  call.lastIndex = start;
  for (let found = call.exec(code); found !== null; found = call.exec(code)) {
    names.push(found[1] ?? "");
    call.lastIndex = closing(code, call.lastIndex) + 1;
  }
  return names;
}
