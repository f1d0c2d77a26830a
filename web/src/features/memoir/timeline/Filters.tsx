import { Autocomplete, Button, Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { ArrowDownUp, ListFilter, X } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { useQuery } from "@/api/hooks";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/buttons";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { SearchBox } from "@/ui/SearchBox";
import { PeriodsQuery } from "../api.gen";
import { PeriodField } from "../fields/PeriodField";
import { PlaceField } from "../fields/PlaceField";
import { usePeopleOffer } from "../fields/people";
import { useWords as useShared } from "../words";
import { FILTERS, type ViewProps } from "./view";
import { useWords } from "./words";

function FilterDialog({ bookId, view, change, onClose }: ViewProps & { onClose: () => void }) {
  const t = { ...useShared(), ...useWords() };
  const form = useForm({ initialValues: view });
  const people = usePeopleOffer(bookId, form.values.person);
  const apply = form.onSubmit((values) => {
    change({ ...values, at: "" });
    onClose();
  });
  return (
    <Dialog title={t.filters} onClose={onClose}>
      <Form action={{ isPending: false, error: null }} submit={t.apply} onSubmit={apply} onCancel={onClose}>
        <Group grow>
          <TextInput type="date" max="9999-12-31" label={t.since} {...form.getInputProps("since")} />
          <TextInput
            type="date"
            min={form.values.since}
            max="9999-12-31"
            label={t.until}
            {...form.getInputProps("until")}
          />
        </Group>
        <Autocomplete label={t.person} {...people} {...form.getInputProps("person")} />
        <PlaceField label={t.place} bookId={bookId} towns={false} {...form.getInputProps("place")} />
        <PeriodField bookId={bookId} none={t.any} {...form.getInputProps("period")} />
      </Form>
    </Dialog>
  );
}

export function Filters(props: ViewProps) {
  const { bookId, view, change } = props;
  const t = { ...useShared(), ...useWords() };
  const format = useFormat();
  const [open, setOpen] = useState(false);
  const boxId = useId();
  // The address leads, as after Back, except while the person is typing ahead of it.
  useEffect(() => {
    const box = document.getElementById(boxId) as HTMLInputElement;
    if (box !== document.activeElement) box.value = view.q;
  }, [boxId, view.q]);
  const periods = useQuery(PeriodsQuery, { bookId }, { enabled: !!view.period }).data?.memoirPeriods;
  const shown = (key: (typeof FILTERS)[number]) => {
    if (key === "period") return periods?.find(({ id }) => id === view.period)?.name ?? "…";
    return (key === "since" || key === "until") && Date.parse(view[key]) ? format.date(view[key]) : view[key];
  };
  const active = FILTERS.filter((key) => view[key]).map((key) => ({ key, label: `${t[key]}: ${shown(key)}` }));
  return (
    <Group gap="xs">
      <Group gap="xs" wrap="nowrap" w="100%">
        <SearchBox id={boxId} label={t.search} flex={1} autoComplete="off" onSearch={(q) => change({ q })} />
        <Button variant="default" leftSection={<ListFilter size={16} />} onClick={() => setOpen(true)}>
          {t.filters}
        </Button>
        <IconButton
          icon={ArrowDownUp}
          size={36}
          variant="default"
          disabled={!!view.q}
          label={view.order ? t.oldestFirst : t.newestFirst}
          onClick={() => change({ order: view.order ? "" : "newest" })}
        />
      </Group>
      {active.map(({ key, label }) => (
        <Button
          key={key}
          size="compact-sm"
          variant="light"
          radius="xl"
          aria-label={t.drop(label)}
          rightSection={<X size={14} />}
          onClick={() => change({ [key]: "" })}
        >
          {label}
        </Button>
      ))}
      {open && <FilterDialog {...props} onClose={() => setOpen(false)} />}
    </Group>
  );
}
