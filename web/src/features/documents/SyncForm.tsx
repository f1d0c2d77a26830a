import { PasswordInput, SegmentedControl, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Form } from "@/ui/Form";
import { AreaSelect, useAreas } from "./AreaSelect";
import { AddSyncMutation } from "./api.gen";
import { useWords } from "./words";

const MINUTES = [5, 15, 60, 1440];

export function SyncForm({ onClose }: { onClose: () => void }) {
  const t = useWords();
  const common = useCommon();
  const areas = useAreas();
  const add = useMutation(AddSyncMutation, { inline: true, onSuccess: onClose });
  const form = useForm({
    initialValues: {
      kind: "folder",
      location: "",
      area: "",
      every: "60",
      endpoint: "",
      region: "",
      accessKey: "",
      secretKey: "",
    },
  });
  const inS3 = form.values.kind === "s3";
  const area = form.values.area || (areas.length === 1 && areas[0]) || "";
  const onSubmit = form.onSubmit(({ kind, location, every, area: _, ...bucket }) =>
    add.mutate({
      sync: {
        area,
        everyMinutes: Number(every),
        location: inS3 ? `s3://${location.trim().replace(/^s3:\/\//i, "")}` : location,
        ...(inS3 && bucket),
      },
    }),
  );
  const kinds = [
    { value: "folder", label: t.folder },
    { value: "s3", label: t.bucket },
  ];
  return (
    <Form action={add} submit={common.add} onSubmit={onSubmit} onCancel={onClose}>
      <SegmentedControl aria-label={t.place} data={kinds} {...form.getInputProps("kind")} />
      <TextInput
        label={inS3 ? t.prefix : t.path}
        placeholder={inS3 ? "s3://bucket/docs" : "/srv/docs"}
        required
        {...form.getInputProps("location")}
      />
      {inS3 && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} style={{ alignItems: "end" }}>
          <TextInput
            label={t.endpoint}
            description={t.endpointHint}
            inputMode="url"
            {...form.getInputProps("endpoint")}
          />
          <TextInput label={t.region} placeholder="us-east-1" {...form.getInputProps("region")} />
          <TextInput label={t.accessKey} autoComplete="off" {...form.getInputProps("accessKey")} />
          <PasswordInput label={t.secretKey} autoComplete="new-password" {...form.getInputProps("secretKey")} />
        </SimpleGrid>
      )}
      <AreaSelect description={t.syncAreaHint} required {...form.getInputProps("area")} value={area || null} />
      <Select
        label={t.often}
        data={MINUTES.map((minutes) => ({ value: `${minutes}`, label: t.every(minutes) }))}
        {...form.getInputProps("every")}
      />
    </Form>
  );
}
