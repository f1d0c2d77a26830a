import { Select, type SelectProps } from "@mantine/core";
import { useQuery } from "@/api/hooks";
import { AreasQuery } from "./api.gen";
import { useWords } from "./words";

export const useAreas = () => useQuery(AreasQuery, {}).data?.documentAreas ?? [];

export function AreaSelect(props: SelectProps) {
  return <Select label={useWords().area} data={useAreas()} {...props} />;
}
