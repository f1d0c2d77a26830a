import { Code, Group } from "@mantine/core";

export function ToolNames({ names }: { names: string[] }) {
  return (
    <Group gap={6} mt={4}>
      {names.map((name) => (
        <Code key={name}>{name}</Code>
      ))}
    </Group>
  );
}
