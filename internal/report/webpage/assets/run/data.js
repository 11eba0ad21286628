// Unpacks the chunks that explorer.go packed, and turns their ticks into seconds.

const chunkElements = document.querySelectorAll(".chunk");

async function unpackChunk(number) {
  const bytes = Uint8Array.from(atob(chunkElements[number].textContent), (letter) => letter.charCodeAt(0));
  const packed = new ReadableStream({ start: (stream) => { stream.enqueue(bytes); stream.close(); } });
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

const unpackItem = async ([chunk, position]) => (await unpackChunk(chunk))[position];

function runningSums(gaps = []) {
  let sum = 0;
  return gaps.map((gap) => (sum += gap));
}

async function loadRun() {
  const run = await unpackChunk(0);
  run.seconds = (ticks) => ticks / run.ticksPerSecond;
  run.duration = run.seconds(run.duration);
  // The total has no full name.
  for (const workload of run.workloads) workload.key = workload.fullName || "total";
  for (const step of run.steps) step.at = run.seconds(step.at);
  for (const lane of run.clusters.flatMap((cluster) => cluster.lanes)) {
    lane.times = lane.marks.map((mark) => run.seconds(mark.at));
  }
  run.sharedLog = await loadLog(run, run.sharedLog);
  return run;
}

async function loadChart(run, place) {
  const chart = await unpackItem(place);
  const decode = (track) => ({ times: runningSums(track.gaps).map(run.seconds), counts: runningSums(track.rises), causes: track.causes ?? [] });
  for (const stack of chart.stacks) stack.tracks = stack.tracks.map(decode);
  for (const line of chart.lines) line.track = decode(line.track);
  for (const trouble of chart.troubles) {
    [trouble.from, trouble.to] = [trouble.from, trouble.to].map(run.seconds);
    trouble.key = `${trouble.sort}@${trouble.from}`;
  }
  chart.bands.forEach((band, position) => {
    band.clusters = runningSums(band.clusterGaps);
    // While there are colours enough, a cluster keeps its own from one workload to the next.
    band.color = `--band-${run.clusters.length <= 7 ? band.clusters[0] : position}`;
  });
  return chart;
}

async function loadLog(run, place) {
  const log = place ? await unpackItem(place) : { events: [], omitted: 0 };
  for (const event of log.events) {
    event.at = run.seconds(event.at);
    // In another run the same number is another event, which the time tells.
    event.key = `${event.id}@${event.at}`;
  }
  return log;
}

const countAt = (track, at) => track.counts[countUpTo(track.times, at) - 1] ?? 0;
const markAt = (lane, at) => lane.marks[countUpTo(lane.times, at) - 1];
