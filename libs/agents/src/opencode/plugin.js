// Written by Frontier Scout. `frontier-scout compile` replaces any edit.
//
// OpenCode has no command hooks, so this plugin starts frontier-scout-hook for each event. OpenCode
// skips a plugin without a word if it fails to load, or exports anything but functions.
import { spawnSync } from "node:child_process"

const GATING = __GATING__
const NEVER_BLOCKING = __NEVER_BLOCKING__
const TIME_LIMIT_MS = __TIME_LIMIT_MS__
const [SHELL, ...FLAGS] =
  process.platform === "win32"
    ? [`${process.env.SystemRoot}/System32/WindowsPowerShell/v1.0/powershell.exe`, "-NoProfile", "-Command"]
    : ["/bin/sh", "-c"]

/** The hook's reply to an event. It throws on any failure. */
function consult(line, event) {
  const ran = spawnSync(SHELL, [...FLAGS, line], {
    cwd: event.cwd,
    env: process.env,
    input: JSON.stringify(event),
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
  })
  if (ran.status !== 0) {
    const cause = ran.error?.message ?? ran.signal ?? ran.status
    throw new Error(ran.stderr?.trim() || `Frontier Scout gave no answer (${cause}).`)
  }
  const reply = JSON.parse(ran.stdout || "{}")
  if (reply?.constructor !== Object) throw new Error("Frontier Scout's answer cannot be read.")
  return reply
}

export const FrontierScout = async (instance) => {
  // The user's copy and the project's both load, and one is enough.
  const guarded = (globalThis[Symbol.for("frontier-scout")] ??= new WeakSet())
  if (guarded.has(instance)) return {}
  guarded.add(instance)

  const { client, directory, worktree } = instance
  /** For each session, the one that the user talks to: a subagent has a session of its own. */
  const mainSessions = new Map()
  /** For each main session, its briefing and the state of its turn. */
  const conversations = new Map()
  /** The calls that were let through and have not ended. */
  const running = new Map()
  let config = {}

  async function mainSessionOf(id) {
    if (!mainSessions.has(id)) {
      const session = await client.session.get({ path: { id } }).catch(() => undefined)
      const parent = session?.data?.parentID
      mainSessions.set(id, parent ? await mainSessionOf(parent) : id)
    }
    return mainSessions.get(id)
  }

  function send(line, name, fields) {
    const reply = consult(line, { hook_event_name: name, cwd: directory, worktree, ...fields })
    if (reply.notice) {
      client.tui.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => {})
    }
    return reply
  }

  /** Sends an event that no failure of ours may block. */
  function tell(name, fields) {
    try {
      return send(NEVER_BLOCKING, name, fields)
    } catch {
      return {}
    }
  }

  function endCall({ sessionID, callID }, ending) {
    const call = running.get(`${sessionID} ${callID}`)
    running.delete(`${sessionID} ${callID}`)
    return call ? tell("tool.execute.after", { ...call, ...ending }) : {}
  }

  function endTurn(id) {
    const conversation = conversations.get(id)
    if (!conversation?.isInTurn) return
    const { hold } = tell("session.idle", { session_id: id, was_held: Boolean(conversation.hold) })
    Object.assign(conversation, { hold, isInTurn: false })
    if (!hold) return
    // A stop cannot be blocked, so the report becomes the next prompt.
    const body = { ...conversation.speaker, parts: [{ type: "text", text: hold }] }
    client.session.promptAsync({ path: { id }, body }).catch(() => {})
  }

  return {
    config: async (loaded) => {
      config = loaded
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if ((await mainSessionOf(sessionID)) !== sessionID) return
      if (!conversations.has(sessionID)) {
        const { brief } = tell("session.created", { session_id: sessionID })
        conversations.set(sessionID, { brief })
      }
      const conversation = conversations.get(sessionID)
      conversation.speaker = { agent: message?.agent, model: message?.model }
      conversation.isInTurn = true
      if (conversation.hold && parts?.[0]?.text === conversation.hold) return
      conversation.hold = undefined
      tell("chat.message", { session_id: sessionID })
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = conversations.get(mainSessions.get(sessionID))?.brief
      if (brief) system.push(brief)
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const main = await mainSessionOf(sessionID)
      const call = {
        session_id: main,
        subagent_id: main === sessionID ? undefined : sessionID,
        call_id: callID,
        tool,
        args,
        mcp_servers: Object.keys(config.mcp ?? {}),
      }
      const { refusal } = send(GATING, "tool.execute.before", call)
      if (refusal !== undefined) throw new Error(refusal)
      running.set(`${sessionID} ${callID}`, call)
    },

    "tool.execute.after": async (call, result) => {
      const exit = result?.metadata?.exit
      const reply = endCall(call, { failed: exit !== undefined && exit !== 0, result })
      // The same result, with secrets masked.
      if (reply.result) Object.assign(result, reply.result)
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") endTurn(properties.sessionID)
      // No hook runs after a call that ends in an error.
      if (type === "message.part.updated" && properties.part?.state?.status === "error") {
        endCall(properties.part, { failed: true, error: properties.part.state.error })
      }
    },
  }
}
