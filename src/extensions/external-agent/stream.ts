interface Completion {
  choices: { index?: number; message?: { tool_calls?: object[] | null }; finish_reason?: unknown }[];
  usage?: unknown;
}

/** A whole chat completion as the server-sent events that a streaming client expects. */
export function asEvents(completion: unknown, withUsage: boolean): string {
  const { choices, usage, ...head } = completion as Completion;
  const said = choices.map(({ message, ...choice }, index) => {
    const calls = message?.tool_calls?.map((call, place) => ({ ...call, index: place }));
    const delta = { role: 'assistant', ...message, tool_calls: calls };
    return { index, ...choice, delta, finish_reason: null };
  });
  const ended = choices.map(({ index, finish_reason }, place) => ({
    index: index ?? place,
    delta: {},
    finish_reason,
  }));
  const chunks = [{ choices: said }, { choices: ended }, ...(withUsage ? [{ choices: [], usage }] : [])];
  const events = chunks.map((chunk) =>
    JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }),
  );
  return [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}
