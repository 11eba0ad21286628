// Times in words, as the terminal has them. All times in these scripts are seconds.

const timeUnits = [[86400, "d"], [3600, "h"], [60, "m"]];

// A moment: 1m01.234s. With trim, an axis leaves out the parts that are zero.
function clock(at, decimals = 3, trim = false) {
  if (at < 0) return "before";
  const scale = 10 ** decimals;
  // The small addition keeps 0.29 s from being cut to 0.289 s.
  let rest = Math.floor(at * scale + 1e-4);
  let text = "";
  for (const [seconds, name] of timeUnits) {
    const count = Math.floor(rest / (seconds * scale));
    rest -= count * seconds * scale;
    if (count > 0 || (text && !trim)) text += (text && !trim ? String(count).padStart(2, "0") : count) + name;
  }
  if (trim && rest === 0) return text || "0s";
  return text + (text && !trim && rest < 10 * scale ? "0" : "") + (rest / scale).toFixed(decimals) + "s";
}

// A length of time, to about three digits: 12ms, 46.3s, 2m45s.
function lasting(seconds) {
  if (seconds < 0.9995) return `${Number((seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0))}ms`;
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))}s`;
  const grain = seconds < 3600 ? 1 : 60;
  return clock(Math.round(seconds / grain) * grain, 0, true);
}

// The number of sorted times that are at or before one.
function countUpTo(times, at) {
  let low = 0;
  for (let high = times.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (times[middle] <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}
