// The frames that the browser keeps. A line is one slider's frames while all else stands still.

const CAPACITY = 32e6; // characters of pictures, for all the explorers of a page together

// Each explorer loads this script anew, so what they share hangs on the window.
const shared = (globalThis[Symbol.for("companion")] ??= { lines: new Map(), size: 0, lags: [] });

function asAddress(view) {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192)
    text += String.fromCharCode.apply(null, bytes.subarray(start, start + 8192));
  return text && `data:image/png;base64,${btoa(text)}`;
}

// Position -> frame. A frame that could not be drawn is kept too, with no address.
const framesOf = line => shared.lines.get(line) ?? new Map();

function keep(line, position, frame) {
  const frames = framesOf(line);
  shared.size += frame.address.length - (frames.get(position)?.address.length ?? 0);
  frames.delete(position);
  shared.lines.delete(line);
  shared.lines.set(line, frames.set(position, frame)); // a Map lists its oldest entry first
  while (shared.size > CAPACITY) {
    const [[oldLine, oldFrames]] = shared.lines, [[oldPosition, oldFrame]] = oldFrames;
    shared.size -= oldFrame.address.length;
    oldFrames.delete(oldPosition);
    if (!oldFrames.size) shared.lines.delete(oldLine);
  }
}

// The item of least distance, or undefined if there is none.
function closest(items, distance) {
  let best, least = Infinity;
  for (const item of items) {
    const far = distance(item);
    if (far < least) [best, least] = [item, far];
  }
  return best;
}

function nearestFrame(line, position) {
  const distance = ([at, frame]) => (frame.address ? Math.abs(at - position) : Infinity);
  return closest(framesOf(line), distance)?.[1];
}
