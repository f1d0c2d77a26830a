import { Modal, type ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";

/** A dialog that is open for as long as it is rendered, so its form starts afresh. A stray click doesn't close it. */
export function Dialog(props: Omit<ModalProps, "opened">) {
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener as HTMLElement | null)?.focus(), [opener]);
  return <Modal opened closeOnClickOutside={false} returnFocus={false} {...props} />;
}
