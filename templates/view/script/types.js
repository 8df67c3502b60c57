// @ts-check
// The data that src/view/html gathers. These files are joined into one script, in the order of
// page.js.in, and share its scope.

/**
 * Markdown as a flat list: an array opens an element, null closes it, and a string is text.
 * @typedef {(string | null | [string, number?])[]} Tokens
 *
 * A stored file that could not be read.
 * @typedef {{ fault: string }} Fault
 *
 * @typedef {{ command: string, exit_code: number, duration_ms: number }} CommandRun
 * @typedef {{ tree: string, at: string, validation: CommandRun[] }} Receipt
 * @typedef {{ result: string, detail: string, concerns: string[] }} Attempt
 * @typedef {{ stage: string, by: string, from: string, to: string }} Handwork
 * @typedef {{ at: string, by: string, what: string }} HistoryEntry
 * @typedef {{ name: string, verdict: string, text: Tokens }} TaskReport
 * @typedef {{ columns: { name: string, ranking: string[] }[], rows: Tokens[][] }} Candidates
 * @typedef {{ id: string, statement: Tokens, recommended: Tokens, blocks: string }} Question
 * @typedef {{ items: Question[], run: string }} Questions
 */

/**
 * @typedef {object} Carry
 * @property {string} head
 * @property {string} tree
 * @property {string[]} commits
 * @property {string[]} files
 * @property {CommandRun[]} validation
 * @property {string[]} carry_in
 * @property {string[]} identifiers
 * @property {string[]} notes
 * @property {string} empty_reason
 * @property {Proof | null} proof
 */

/**
 * @typedef {{ answer: string, detail: string }} ProofAnswer
 * @typedef {{ name: string, file: string, line: number, fault?: string, fate?: string, before: string[], after: string[], accepted: string | null }} BrokenTest
 *
 * @typedef {object} Proof
 * @property {'proven' | 'no-code' | 'unproven' | 'weakened' | 'failing'} verdict
 * @property {ProofAnswer} green
 * @property {ProofAnswer & { broken: BrokenTest[] }} kept
 * @property {ProofAnswer} red
 * @property {ProofAnswer & { unnoticed: string[] }} noticed
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Review
 * @property {'B' | 'C'} phase
 * @property {number} round
 * @property {string} verdict
 * @property {boolean} passes
 * @property {boolean} counts
 * @property {string[]} judged The stages whose work it saw, in order; none if that was replaced.
 * @property {string} reviewer
 * @property {string} model
 * @property {Tokens | Fault} text
 */

/**
 * @typedef {object} Stage
 * @property {string} id
 * @property {string} title
 * @property {'waiting' | 'ready' | 'started' | 'done' | 'dropped'} state
 * @property {string} remark
 * @property {string} branch
 * @property {{ role: string, name: string, elapsed_seconds: number } | null} worker Who is at work on it.
 * @property {{ B: string, C: string } | null} standing Of its reviews, if it needs any.
 * @property {string[]} depends_on
 * @property {string} fixes The stage that it fixes, if it is a fix.
 * @property {string[]} covers The stages whose files it has, if it is a fix of the whole task.
 * @property {string} folded_into The stage whose commits hold its work, if it was folded.
 * @property {string} reason Why the fix was opened.
 * @property {string[] | null} scope
 * @property {string[]} commands
 * @property {Tokens} text
 * @property {Carry | Fault | null} carry
 * @property {Receipt[]} receipts
 * @property {Attempt[]} attempts
 * @property {Review[]} reviews
 */

/**
 * Any bytes, with `\\`, `\n`, `\t`, and `\351` for each byte of a control or of what is not UTF-8.
 * @typedef {string} Escaped
 *
 * @typedef {object} DiffFile
 * @property {Escaped} path
 * @property {Escaped} old_path Empty unless it was renamed.
 * @property {string} old_mode Empty for a new file.
 * @property {string} new_mode Empty for a deleted one.
 * @property {boolean} binary
 * @property {number} added
 * @property {number} removed
 * @property {Escaped | null} hunks In the unified format; null if the page has no room for them.
 *
 * @typedef {object} Change
 * @property {string} stage Empty for the whole result.
 * @property {DiffFile[]} files
 * @property {Proof | null} proof
 * @property {string} fault Why there is no diff, if there is none.
 */

/**
 * A row of the ledger.
 * @typedef {object} Dispatch
 * @property {string[]} stages
 * @property {string} role
 * @property {string} worker
 * @property {string} model
 * @property {string} outcome
 * @property {string} cause
 * @property {number} input_tokens
 * @property {number} cached_tokens
 * @property {number} output_tokens
 * @property {number | null} cost_usd
 * @property {number} duration_ms
 * @property {string} at When it ended, to the second.
 */

/**
 * @typedef {object} Task
 * @property {'current' | 'lapsed' | 'none'} approval
 * @property {boolean} verified
 * @property {boolean} abandoned
 * @property {string[]} failures Of the last verification.
 * @property {string} next
 * @property {{ done: number, stages: number, tokens: number, cost_usd: number | null }} totals
 * @property {Proof | null} proof Of the whole result.
 * @property {Stage[]} stages
 * @property {Change[]} changes
 * @property {Dispatch[]} dispatches
 * @property {Handwork[]} handwork
 * @property {HistoryEntry[]} history
 */

/**
 * @typedef {object} Page
 * @property {string} name
 * @property {string} title
 * @property {string} phase
 * @property {string} verdict
 * @property {string} made
 * @property {boolean} watched
 * @property {Task} [task]
 * @property {Tokens} [next_step] Of a lone report.
 * @property {Questions | null} questions
 * @property {Candidates | null} candidates
 * @property {TaskReport[]} reports
 */
