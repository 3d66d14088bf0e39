const WIDTH = 16_384;

/** Posts a row of its own, and compares the answer with a softmax done here. */
async function isRight(url: string, request: number): Promise<boolean> {
  const row = Float32Array.from({ length: WIDTH }, (_, i) => 3 * Math.sin(request + i * request));
  const response = await fetch(url, { method: 'POST', body: row });
  const answer = new Float32Array(await response.arrayBuffer());
  const total = row.reduce((sum, value) => sum + Math.exp(value), 0);
  return (
    answer.length === WIDTH &&
    row.every((value, i) => Math.abs((answer[i]! * total) / Math.exp(value) - 1) < 1e-4)
  );
}

/** Gives the number of wrong answers. */
export async function askAll(url: string, requests: number, connections: number): Promise<number> {
  let [asked, wrong] = [0, 0];
  const client = async (): Promise<void> => {
    while (asked < requests) if (!(await isRight(url, ++asked).catch(() => false))) wrong++;
  };
  await Promise.all(Array.from({ length: connections }, client));
  return wrong;
}
