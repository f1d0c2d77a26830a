import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useMutation, useQuery } from "@/api/hooks";
import { Result } from "@/features/results/Result";
import { Form } from "@/ui/Form";
import { ErrorNote, Loaded } from "@/ui/states";
import { ArgumentFields } from "./ArgumentFields";
import { OutlineQuery, TryMutation } from "./api.gen";
import type { Arguments, Definition } from "./definition";
import { useWords } from "./words";

type Props = { definition: Definition; published: boolean; children?: (values: Arguments) => ReactNode };

/** Calls the version in use, or else the saved draft, with what is typed into its form. */
export function Trial({ definition, published, children }: Props) {
  const t = useWords();
  const [values, setValues] = useState<Arguments>({});
  const outline = useQuery(OutlineQuery, { definition });
  const run = useMutation(TryMutation, { inline: true, refreshes: [] });
  const trial = run.data?.tryTool;
  return (
    <Loaded query={outline}>
      {({ previewTool: { inputSchema, problems } }) =>
        inputSchema ? (
          <>
            <Form
              action={run}
              submit={t.run}
              onSubmit={() => run.mutate({ name: definition.name ?? "", arguments: values, published })}
            >
              <ArgumentFields schema={inputSchema} definition={definition} values={values} onChange={setValues} />
              {!definition.filters?.some(({ value }) => value === undefined) && (
                <Text size="sm" c="dimmed">
                  {t.noArguments}
                </Text>
              )}
              <ErrorNote error={trial?.error} />
            </Form>
            {trial?.table && <Result result={trial.table} />}
            {children?.(values)}
          </>
        ) : (
          <ErrorNote error={problems.map(({ message }) => message).join(" ")} />
        )
      }
    </Loaded>
  );
}
