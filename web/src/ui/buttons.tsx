import { ActionIcon, type ActionIconProps, Menu, Tooltip } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { Check, Copy, Ellipsis, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { useCommon } from "@/i18n/common";
import { notifyError } from "./overlays";

type IconButtonProps = ActionIconProps & { icon: LucideIcon; label: string; onClick: () => void };

export function IconButton({ icon: Icon, label, ...props }: IconButtonProps) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...props}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

async function copy(text: string) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A panel served over plain HTTP has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

export function CopyButton({ text, label }: { text: string; label?: string }) {
  const common = useCommon();
  const [copied, setCopied] = useState(false);
  const later = useTimeout(() => setCopied(false), 1500);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? common.copied : (label ?? common.copy)}
      onClick={() =>
        copy(text).then(() => {
          setCopied(true);
          later.start();
        }, notifyError)
      }
    />
  );
}

export type MenuAction = { label: string; icon?: LucideIcon; danger?: boolean; onClick: () => unknown };

/** The "…" button of a row. `name` says which row, for those who can't see it. */
export function RowMenu({ name, actions }: { name: string; actions: (MenuAction | false | null | undefined)[] }) {
  const common = useCommon();
  const offered = actions.filter((action) => !!action);
  if (!offered.length) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={`${common.actions}: ${name}`}>
          <Ellipsis size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={170}>
        {offered.map(({ label, icon: Icon, danger, onClick }) => (
          <Menu.Item
            key={label}
            c={danger ? "var(--mantine-color-error)" : undefined}
            leftSection={Icon && <Icon size={16} />}
            onClick={onClick}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
