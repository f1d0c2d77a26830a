import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import { useQuery } from "@/api/hooks";
import { PeriodsQuery } from "../api.gen";
import { useWords } from "../words";

/** Its value is a period's id, or "" for the choice that `none` names. */
export function PeriodField({ bookId, none, ...props }: NativeSelectProps & { bookId: string; none: string }) {
  const periods = useQuery(PeriodsQuery, { bookId }).data?.memoirPeriods ?? [];
  const data = [{ value: "", label: none }, ...periods.map(({ id, name }) => ({ value: id, label: name }))];
  return <NativeSelect label={useWords().period} data={data} {...props} />;
}
