import { Button } from "@mantine/core";
import { MailOpen, UserRoundPen } from "lucide-react";
import { Link } from "react-router";
import { useMutation, useQuery } from "@/api/hooks";
import { messages } from "@/i18n";
import { AnswerMutation, InvitationsQuery, ProfileQuery } from "../api.gen";
import { Note } from "../Note";
import { PROFILE } from "../paths";

const useWords = messages({
  en: {
    incomplete: (assistant: string) => `Add your year of birth, and ${assistant} can tell how old you were.`,
    complete: "Complete your profile",
    invited: (owner: string, title: string, reads: boolean) =>
      `${owner} invites you to ${reads ? "read" : "write in"} “${title}”.`,
    accept: "Accept",
    decline: "Decline",
  },
  es: {
    incomplete: (assistant: string) => `Añade tu año de nacimiento y ${assistant} sabrá decirte qué edad tenías.`,
    complete: "Completa tu perfil",
    invited: (owner: string, title: string, reads: boolean) =>
      `${owner} te invita a ${reads ? "leer" : "escribir en"} «${title}».`,
    accept: "Aceptar",
    decline: "Rechazar",
  },
});

/** The incomplete profile's banner, and the invitations that wait for an answer. */
export function Notices() {
  const t = useWords();
  const profile = useQuery(ProfileQuery, {}).data?.memoirProfile;
  const invitations = useQuery(InvitationsQuery, {}).data?.memoirInvitations;
  const answer = useMutation(AnswerMutation);
  return (
    <>
      {profile?.complete === false && (
        <Note icon={UserRoundPen} text={t.incomplete(profile.assistantName)}>
          <Button component={Link} to={PROFILE} size="xs" variant="default">
            {t.complete}
          </Button>
        </Note>
      )}
      {invitations?.map(({ bookId, title, role, ownerName }) => (
        <Note key={bookId} icon={MailOpen} text={t.invited(ownerName, title, role === "READER")}>
          {[false, true].map((accept) => (
            <Button
              key={`${accept}`}
              size="xs"
              variant={accept ? "filled" : "default"}
              disabled={answer.isPending}
              onClick={() => answer.mutate({ bookId, accept })}
            >
              {accept ? t.accept : t.decline}
            </Button>
          ))}
        </Note>
      ))}
    </>
  );
}
