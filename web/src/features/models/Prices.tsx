import { Autocomplete, Button } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Coins, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useMutation } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { useFormat } from "@/i18n/format";
import { AmountInput, amountOf } from "@/ui/AmountInput";
import { RowMenu } from "@/ui/buttons";
import { DataTable } from "@/ui/DataTable";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { confirm } from "@/ui/overlays";
import { Section, Tiles } from "@/ui/Page";
import { Empty } from "@/ui/states";
import { DeletePriceMutation, type ModelsQuery, SetPriceMutation } from "./api.gen";
import { useWords } from "./words";

type Price = ModelsQuery["prices"][number];

function PriceDialog({ price, unpriced, onClose }: { price?: Price; unpriced: string[]; onClose: () => void }) {
  const t = useWords();
  const form = useForm({ initialValues: price ?? { model: unpriced[0] ?? "", input: "", output: "" } });
  const save = useMutation(SetPriceMutation, { inline: true, onSuccess: onClose });
  const onSubmit = form.onSubmit(({ model, input, output }) =>
    save.mutate({ model, input: amountOf(input), output: amountOf(output) }),
  );
  return (
    <Dialog title={t.price} onClose={onClose}>
      <Form action={save} onSubmit={onSubmit} onCancel={onClose}>
        <Autocomplete label={t.model} required readOnly={!!price} data={unpriced} {...form.getInputProps("model")} />
        <Tiles>
          <AmountInput
            decimals={6}
            label={t.input}
            description={t.perMillion}
            required
            {...form.getInputProps("input")}
          />
          <AmountInput
            decimals={6}
            label={t.output}
            description={t.perMillion}
            required
            {...form.getInputProps("output")}
          />
        </Tiles>
      </Form>
    </Dialog>
  );
}

export function Prices({ prices, inUse }: { prices: Price[]; inUse: string[] }) {
  const t = useWords();
  const common = useCommon();
  const format = useFormat();
  const [editing, setEditing] = useState<{ price?: Price } | null>(null);
  const remove = useMutation(DeletePriceMutation);
  const unpriced = [...new Set(inUse)].filter((model) => !prices.some((price) => price.model === model));
  const exact = (amount: string) =>
    format.number(Number(amount), { style: "currency", currency: "USD", maximumFractionDigits: 6 });
  async function askToRemove({ model }: Price) {
    const question = { title: t.deletePrice(model), message: t.deletePriceHint, action: common.remove };
    if (await confirm({ ...question, danger: true })) remove.mutate({ model });
  }
  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
      {t.addPrice}
    </Button>
  );
  return (
    <Section plain title={t.prices} description={t.pricesHint} actions={add}>
      <DataTable
        label={t.prices}
        rows={prices}
        rowKey={({ model }) => model}
        empty={<Empty icon={Coins} title={t.noPrices} />}
        columns={[
          { header: t.model, cell: ({ model }) => model },
          { header: t.input, numeric: true, cell: ({ input }) => exact(input) },
          { header: t.output, numeric: true, cell: ({ output }) => exact(output) },
        ]}
        actions={(price) => (
          <RowMenu
            name={price.model}
            actions={[
              { label: common.edit, icon: Pencil, onClick: () => setEditing({ price }) },
              { label: common.remove, icon: Trash2, danger: true, onClick: () => askToRemove(price) },
            ]}
          />
        )}
      />
      {editing && <PriceDialog price={editing.price} unpriced={unpriced} onClose={() => setEditing(null)} />}
    </Section>
  );
}
