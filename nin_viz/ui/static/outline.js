export const MARK = "#ff9f1c";

// An outline that shows on any colour.
export function outline(context, rectangle, { width = 1.5, colour = "#fff", dash = [] } = {}) {
  context.save();
  context.strokeStyle = "#000b";
  context.lineWidth = width + 2;
  context.strokeRect(...rectangle);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dash);
  context.strokeRect(...rectangle);
  context.restore();
}
