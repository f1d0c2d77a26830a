import { refresh } from "@/api/hooks";
import { ConversationQuery, ConversationsQuery } from "./api.gen";

const tabs = new BroadcastChannel("relevo.chat");
const reload = () => refresh(ConversationQuery, ConversationsQuery);
tabs.onmessage = reload;

/** Shows a change to a conversation, in this tab and in the others. */
export function conversationChanged() {
  tabs.postMessage(null);
  return reload();
}

/** The options of a mutation that changes a conversation. */
export const changing = { onSuccess: () => tabs.postMessage(null), refreshes: [ConversationQuery, ConversationsQuery] };
