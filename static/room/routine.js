// The wording for routine successes, which pages count and do not list.

/** @param {number} count */
export const formatRoutineCount = (count) => `${count} routine ${count === 1 ? "success" : "successes"}`;
