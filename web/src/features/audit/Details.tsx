import { Anchor, Text } from "@mantine/core";
import { useState } from "react";
import { useWords } from "./words";

const LINES_SHOWN = 3;

function told(value: unknown): string {
  if (value === null || value === "") return "—";
  if (Array.isArray(value)) return value.map(told).join(", ") || "—";
  if (typeof value !== "object") return String(value);
  const isChange = "from" in value && "to" in value && Object.keys(value).length === 2;
  if (!isChange) return JSON.stringify(value);
  return value.from === null ? told(value.to) : `${told(value.from)} → ${told(value.to)}`;
}

/** A JSON object as one line for each key. */
export function Details({ value }: { value: unknown }) {
  const t = useWords();
  const [isWhole, setWhole] = useState(false);
  const lines = Object.entries(value ?? {});
  return (
    <div style={{ overflowWrap: "anywhere" }}>
      {(isWhole ? lines : lines.slice(0, LINES_SHOWN)).map(([key, item]) => (
        <Text key={key} size="xs">
          <Text span inherit c="dimmed">
            {key}:
          </Text>{" "}
          {told(item)}
        </Text>
      ))}
      {!isWhole && lines.length > LINES_SHOWN && (
        <Anchor component="button" size="xs" onClick={() => setWhole(true)}>
          {t.all}
        </Anchor>
      )}
    </div>
  );
}
