export function Study() {
  return <h1>Study</h1>;
}
