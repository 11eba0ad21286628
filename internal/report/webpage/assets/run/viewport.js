// The part of the run that is in view, which the chart, the lanes and the events all follow.

class Viewport {
  static shortest = 0.001;

  constructor(duration, onChange) {
    this.end = Math.max(duration, Viewport.shortest);
    this.from = 0;
    this.to = this.end;
    this.onChange = onChange;
  }

  get span() { return this.to - this.from; }
  get whole() { return this.from === 0 && this.to === this.end; }

  has(at) { return this.from <= at && at <= this.to; }
  share(at) { return Math.min(Math.max((at - this.from) / this.span, 0), 1); }
  timeAt(share) { return this.from + Math.min(Math.max(share, 0), 1) * this.span; }

  set(from, to) {
    const span = Math.min(Math.max(to - from, Viewport.shortest), this.end);
    this.from = Math.min(Math.max((from + to - span) / 2, 0), this.end - span);
    this.to = Math.min(this.from + span, this.end);
  }

  show(from, to) {
    this.set(from, to);
    this.onChange();
  }

  showAll() { this.show(0, this.end); }

  // Leaves room on both sides, to show what came before and after.
  static framing(from, to) {
    const margin = to > from ? Math.max((to - from) / 4, 0.002) : 1;
    return [from - margin, to + margin];
  }

  zoom(factor, around = this.timeAt(0.5)) {
    const bounded = Math.max(factor, Viewport.shortest / this.span);
    this.show(around - (around - this.from) * bounded, around + (this.to - around) * bounded);
  }

  pan(share) { this.show(this.from + share * this.span, this.to + share * this.span); }

  reveal(at) {
    if (at >= 0 && !this.has(at)) this.show(at - this.span / 2, at + this.span / 2);
  }

  // Lays an element along a track.
  place(element, from, to) {
    element.style.left = `${100 * this.share(from)}%`;
    if (to !== undefined) element.style.width = `${100 * (this.share(to) - this.share(from))}%`;
    return element;
  }
}
