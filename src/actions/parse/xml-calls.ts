// A model writes its tool calls as XML, and a server that does not parse them passes them on as text.
//
//   <tool_call>finish <arg_key>answer</arg_key> <arg_value>42</arg_value></tool_call>    GLM
//   <function=finish> <parameter=answer>42</parameter> </function>                       Qwen
//   <invoke name="finish"> <parameter name="answer">42</parameter> </invoke>             MiniMax
import { matchAt } from './call.js';

const OPENING =
  /(?<!\w\([^\n]{0,200})(?:<tool_call>\s{0,8}([\w.]{1,60})(?=\s{0,8}<(?:arg_key>|\/tool_call>))|<(?:function=|invoke name=")([\w.]{1,60})"?>)/g;
const ARGUMENT =
  /\s*(?:<arg_key>(\w{1,60})<\/arg_key>\s*<arg_value>(.*?)<\/arg_value>|<parameter(?:=| name=")(\w{1,60})"?>\n?(.*?)\n?<\/parameter>)/sy;
const CLOSING = /\s*(?:<\/(?:tool_call|function|invoke)>|$)/y;

/** The text with each such call written as a line of JSON. */
export function xmlCallsToJson(text: string): string {
  let written = '';
  let at = 0;
  for (let opening; (opening = matchAt(OPENING, text, at));) {
    written += `${text.slice(at, opening.index)}<tool_call>`;
    at = opening.index + opening[0].length;
    const entries: [string, string][] = [];
    for (let found; (found = matchAt(ARGUMENT, text, at)); at += found[0].length)
      entries.push([(found[1] ?? found[3])!, (found[2] ?? found[4])!]);
    const closing = matchAt(CLOSING, text, at);
    // A broken call is left as an unclosed object, so that it is refused and not run without its arguments.
    if (!closing) return `${written}{"action": `;
    at += closing[0].length;
    written += `${JSON.stringify({ name: opening[1] ?? opening[2], arguments: Object.fromEntries(entries) })}</tool_call>`;
  }
  return written + text.slice(at);
}
