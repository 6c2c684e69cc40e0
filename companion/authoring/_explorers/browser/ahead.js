// Asks the kernel for the frames that a slider is about to need. Only a person's action starts it.

const PERSISTENCE = 8000; // ms after the last action in which frames are still asked for
const MOST = 120; // frames of one line
const LAG = 200; // ms that an answer is expected to take, until one has been timed
const FAR = 100; // ms of waiting that are worth filling with a second order

class Ahead {
  // `lineOf(control)` names the slider's line, or nothing while that is in doubt.
  constructor(send, lineOf) {
    Object.assign(this, { send, lineOf, asked: new Map(), until: 0 });
  }

  // A glance, such as a pointer's at rest on a slider, fetches only the two neighbours.
  follow(control, { glance = false } = {}) {
    const now = performance.now();
    if (!control?.slides || control.model.get("disabled")) return;
    if (glance && control === this.control && now < this.until) return;
    for (const [id, { time }] of this.asked) if (now - time > PERSISTENCE) this.asked.delete(id);
    Object.assign(this, { control, glance, until: now + PERSISTENCE });
    shared.fetcher = this;
    this.ask();
  }

  ask() {
    const { control } = this, now = performance.now();
    const line = shared.fetcher === this && now < this.until && this.lineOf(control);
    if (!line) return;
    const timed = shared.lags.length > 0, lag = timed ? Math.min(...shared.lags) : LAG;
    while (this.asked.size < (timed && lag > FAR ? 2 : 1)) {
      const positions = this.wanted(line, 3, lag);
      if (!positions.length) return;
      const id = Math.random();
      this.asked.set(id, { line, positions, time: now, alone: !this.asked.size });
      this.send({ ask: "frames", id, control: control.name, line, positions });
    }
  }

  wanted(line, count, lag) {
    const { control } = this, { index, speed, scale: { last } } = control;
    const coming = [...this.asked.values()].flatMap(ask => (ask.line === line ? ask.positions : []));
    const have = new Set([...framesOf(line).keys(), ...coming, control.position]), wanted = [];
    const want = (stop, slack = 0) => {
      if (wanted.length === count || stop < 0 || stop > last) return;
      for (let other = stop - slack; other <= stop + slack; other++)
        if (have.has(control.positionAt(other))) return;
      have.add(control.positionAt(stop));
      wanted.push(control.positionAt(stop));
    };
    // First where the hand will be when the answer comes, then its neighbours, then all the rest.
    for (let later = 0; speed && later < 600; later += 50)
      want(Math.round(index + speed * (lag + 40 + later)), Math.floor(Math.abs(speed) * 25));
    const stride = Math.ceil((last + 1) / MOST), towards = Math.sign(speed) || 1;
    for (let far = 1; far <= (this.glance ? 1 : 10); far++)
      for (const side of [towards, -towards]) want(index + side * far);
    for (let far = 0; !this.glance && far <= last + stride; far += stride)
      for (const side of [towards, -towards]) want(index - (index % stride) + side * far);
    return wanted;
  }

  received({ id, seconds, done }) {
    const request = this.asked.get(id);
    if (request?.alone) {
      shared.lags = [...shared.lags.slice(-9), performance.now() - request.time - 1000 * seconds];
      request.alone = false;
    }
    if (!request || !done) return;
    this.asked.delete(id);
    if (done === "refused" && request.line === this.lineOf(this.control)) this.until = 0;
    this.ask();
  }
}
