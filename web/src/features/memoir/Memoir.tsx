import { Navigate, Route, Routes } from "react-router";
import { useQuery } from "@/api/hooks";
import { useTitle } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { ProfileQuery } from "./api.gen";
import { Launcher } from "./assistant/Launcher";
import { BookPage } from "./book/BookPage";
import { Shelf } from "./book/Shelf";
import { EditEntry, NewEntry } from "./entry/Editor";
import { EntryPage } from "./entry/EntryPage";
import classes from "./memoir.module.css";
import { HOME } from "./paths";
import { Onboarding } from "./profile/Onboarding";
import { ProfilePage } from "./profile/ProfilePage";
import { useWords } from "./words";

export default function Memoir() {
  // The browser's history keeps a tab's title after signing out, so it names no book or entry.
  useTitle(useWords().memoir);
  return (
    <div className={classes.memoir}>
      <Loaded query={useQuery(ProfileQuery, {})}>
        {({ memoirProfile: profile }) =>
          profile.onboarded ? (
            <>
              <Routes>
                <Route index element={<Shelf />} />
                <Route path="profile" element={<ProfilePage profile={profile} />} />
                <Route path="books/:bookId/write" element={<NewEntry />} />
                <Route path="books/:bookId/:tab?" element={<BookPage />} />
                <Route path="entries/:id" element={<EntryPage />} />
                <Route path="entries/:id/edit" element={<EditEntry />} />
                <Route path="*" element={<Navigate replace to={HOME} />} />
              </Routes>
              <Launcher profile={profile} />
            </>
          ) : (
            <Onboarding profile={profile} />
          )
        }
      </Loaded>
    </div>
  );
}
