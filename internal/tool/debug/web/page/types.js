// What the server sends and takes. Package player has the meanings.

/** @typedef {{file: string, line: number}} Place */
/** @typedef {{kind: number, reg?: number, address?: number, size?: number, x?: number, y?: number}} Spot */
/** @typedef {{spot: Spot, name: string, text: string, bits: string, note?: string, fixed?: boolean}} Cell */
/** @typedef {{name: string, cells: Cell[] | null, note: string, more: string}} Row */
/** @typedef {{place: Place, message: string, hint: string, warning: boolean}} Problem */
/** @typedef {{name: string, lines: string[], code: boolean[]}} SourceFile */
/** @typedef {{cycles: number, instructions: number}} Work */
/** @typedef {{text: string, ink?: number, paper?: number}} Run */
/** @typedef {{lines: Run[][] | null, column: number, row: number, hidden: boolean}} ConsoleView */
/** @typedef {{tag: number, width: number, height: number, zoomX: number, zoomY: number}} Picture */
/** @typedef {{action: number, key: number, x?: number, y?: number}} InputEvent */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {boolean} passed
 * @property {string} message
 * @property {string} shown
 * @property {string} diff
 * @property {string} expected
 * @property {string} wrong
 * @property {string[] | null} failing
 */

/**
 * @typedef {object} Program
 * @property {number} build
 * @property {string} title
 * @property {SourceFile[] | null} files
 * @property {Problem[] | null} problems
 * @property {{before: number, after: number, lines: Record<string, Record<number, number>>} | null} gains
 * @property {Case | null} case
 * @property {number} hertz
 * @property {boolean} hasDisplay
 * @property {boolean} hasPipeline
 * @property {boolean} hasCache
 */

/** @typedef {{address: string, code: string, text: string, next: boolean, count: number, cycles: number, why: string}} Instruction */
/** @typedef {{place: Place, code: string, cycles: number, text: string, changes: string}} Traced */
/** @typedef {{place: Place, text: string, stages: string[], note: string}} Passage */
/** @typedef {{set: number, name: string, dirty: boolean}} Block */
/** @typedef {{title: string, hits: number, misses: number, blocks: Block[] | null, more: boolean}} Cache */

/**
 * @typedef {object} Machine
 * @property {Work} own
 * @property {Work} library
 * @property {Record<string, Record<number, [number, number]>>} lines
 * @property {Cell[] | null} registers
 * @property {Cell[] | null} flags
 * @property {Cell[] | null} floats
 * @property {Row[] | null} memory
 * @property {string} memoryError
 * @property {Row[] | null} stack
 * @property {{name: string, place: Place}[] | null} calls
 * @property {{place: Place, instructions: Instruction[] | null} | null} code
 * @property {Traced[] | null} trace
 * @property {{passages: Passage[] | null} | null} pipeline
 * @property {Cache[] | null} caches
 */

/**
 * @typedef {object} Frame
 * @property {number} version
 * @property {number} stops
 * @property {"paused" | "running" | "waiting" | "ended" | "broken"} state
 * @property {boolean} moving
 * @property {boolean} replaying
 * @property {boolean} animated
 * @property {{text: string, tone: string}} status
 * @property {string} notice
 * @property {number} cycle
 * @property {number} frontier
 * @property {Place} here
 * @property {number} speed
 * @property {boolean} byInstruction
 * @property {Place[] | null} breakpoints
 * @property {Cell[] | null} watches
 * @property {Problem[] | null} findings
 * @property {Program | null} program
 * @property {Machine | null} machine
 * @property {{tag: number, view?: ConsoleView, draft: string}} console
 * @property {Picture | null} picture
 */

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {Place} [place]
 * @property {Spot} [spot]
 * @property {string} [text]
 * @property {number} [cycle]
 * @property {number} [speed]
 * @property {boolean} [on]
 * @property {InputEvent[]} [events]
 * @property {boolean} [end]
 */

export {};
