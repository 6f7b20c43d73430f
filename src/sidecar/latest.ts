/** The latest word on something. Whoever asks before the first word waits for it. */
export class Latest<Value> {
  private settle: (value: Value) => void = () => undefined;
  value = new Promise<Value>((settle) => (this.settle = settle));

  set(value: Value): void {
    this.settle(value);
    this.value = Promise.resolve(value);
  }
}
