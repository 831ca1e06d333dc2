// Divides a span of days into as many days, weeks or months as a chart has room for.

/** @typedef {"day" | "week" | "month"} Unit */

const DAY = 86_400_000;
const LEAST_DAYS = 14;
const MOST_COLUMNS = 100;

/**
 * @template {{ date: string }} Day
 * @param {Day[]} used the days that have figures, in order
 * @param {string} today
 * @param {number} days the chosen period, or 0 for all time
 * @returns {{ unit: Unit, periods: { name: string, days: Day[] }[] }}
 */
export function divide(used, today, days) {
  const end = Date.parse(today);
  const span = Math.max(days || LEAST_DAYS, (end - Date.parse(used[0]?.date ?? today)) / DAY + 1);
  const unit = span <= MOST_COLUMNS ? "day" : span <= 7 * MOST_COLUMNS ? "week" : "month";
  const starts = new Set(Array.from({ length: span }, (_, index) => startOf(unit, end - (span - 1 - index) * DAY)));
  const within = (/** @type {number} */ start) => used.filter((day) => startOf(unit, Date.parse(day.date)) === start);
  return { unit, periods: [...starts].map((start) => ({ name: name(unit, start), days: within(start) })) };
}

/**
 * @template Day
 * @param {Day[]} days
 * @param {(day: Day) => number} figure
 */
export const total = (days, figure) => days.reduce((sum, day) => sum + figure(day), 0);

/** @type {(unit: Unit, day: number) => number} */
function startOf(unit, day) {
  const date = new Date(day);
  const daysIn = { day: 0, week: (date.getUTCDay() + 6) % 7, month: date.getUTCDate() - 1 };
  return day - daysIn[unit] * DAY;
}

/** @type {(unit: Unit, start: number) => string} */
function name(unit, start) {
  const detail = unit === "month" ? "year" : "day";
  const date = new Date(start).toLocaleDateString("en-US", { month: "short", [detail]: "numeric", timeZone: "UTC" });
  return unit === "week" ? `Week of ${date}` : date;
}
