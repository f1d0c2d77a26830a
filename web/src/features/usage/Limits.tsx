import { useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { AmountInput, amountOf } from "@/ui/AmountInput";
import { Form } from "@/ui/Form";
import { Page, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { type BudgetFragment, LimitsQuery, SetCapMutation } from "./api.gen";
import { Plans } from "./Plans";
import { Quotas } from "./Quotas";
import { Spent } from "./Spent";
import { useWords } from "./words";

function Cap({ budget }: { budget: BudgetFragment }) {
  const t = useWords();
  const [typed, setTyped] = useState(budget.monthlyCap === null ? "" : String(Number(budget.monthlyCap)));
  const save = useMutation(SetCapMutation, { inline: true, success: useCommon().saved });
  return (
    <Section title={t.cap} description={t.capHint}>
      <Spent budget={budget} />
      <Form inline action={save} onSubmit={() => save.mutate({ amount: amountOf(typed) || null })}>
        <AmountInput
          label={t.capAmount}
          placeholder={t.noLimit}
          w={180}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      </Form>
    </Section>
  );
}

export default function Limits() {
  const t = useWords();
  return (
    <Page title={t.limits} description={t.limitsLead}>
      <Loaded query={useQuery(LimitsQuery, {})}>
        {({ budget, plans }) => (
          <>
            <Cap budget={budget} />
            <Plans plans={plans} />
            <Quotas plans={plans} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
