import { Button } from "@mantine/core";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { useQuery } from "@/api/hooks";
import { useCommon } from "@/i18n/common";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { EmployeeQuery } from "./api.gen";
import { Contracts } from "./Contracts";
import { EmployeeDialog } from "./EmployeeDialog";
import Leave from "./Leave";
import { Ledger } from "./Ledger";
import { useWords } from "./words";

export default function EmployeePage() {
  const t = useWords();
  const common = useCommon();
  const { id = "" } = useParams();
  const [editing, setEditing] = useState(false);
  return (
    <Loaded query={useQuery(EmployeeQuery, { id })}>
      {({ timeclockEmployee: employee, timeclockEmployee: { placement } }) => (
        <Page
          title={employee.name}
          description={[employee.code, placement.team, placement.centre, placement.accountEmail]
            .filter(Boolean)
            .join(" · ")}
          back={{ to: "/admin/timeclock/staff", label: t.staff }}
          actions={
            <Button variant="default" leftSection={<Pencil size={16} />} onClick={() => setEditing(true)}>
              {common.edit}
            </Button>
          }
        >
          <Contracts employeeId={id} />
          <Leave employee={employee} />
          <Ledger employeeId={id} />
          {editing && <EmployeeDialog employee={employee} onClose={() => setEditing(false)} />}
        </Page>
      )}
    </Loaded>
  );
}
